"""What differs between operating systems and drives."""
