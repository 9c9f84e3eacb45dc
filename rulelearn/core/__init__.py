"""Relations of integer codes, their indexes, and the kernels that work on them. Knows no syntax."""
