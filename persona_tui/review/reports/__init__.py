"""Writing a review as text, Markdown, HTML, JSON or annotations."""
