"""What several theories share."""
