"""The demo's persona, its story and its throwaway home folder."""
