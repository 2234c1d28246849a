"""The contract that every game meets: its records, its options and the toolkit that its rules call."""
