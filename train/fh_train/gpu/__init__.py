"""Playing hands on a GPU, with the kernels that the processor runs."""
