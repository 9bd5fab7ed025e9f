"""Reading and writing pictures, videos and landmark files."""
