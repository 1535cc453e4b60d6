"""The letters, books and idioms of batch learning: what a formula means without a setting."""
