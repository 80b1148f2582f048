"""The demo's throwaway personas."""
