"""Artist, Portrait, options, batches and video."""
