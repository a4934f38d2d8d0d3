"""The commands `fh train`, `fh export` and `fh bench`. They import torch only once their arguments are good."""
