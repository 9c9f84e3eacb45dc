"""What a learner sees of a knowledge base: examples, types and attributes."""
