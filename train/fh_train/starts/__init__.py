"""The hands that training starts from."""
