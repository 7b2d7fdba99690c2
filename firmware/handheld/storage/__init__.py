"""What the handheld keeps on flash."""
