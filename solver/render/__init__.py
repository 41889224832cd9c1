"""From recorded working to prose, and from prose to each format."""
