"""What the Python tests and the benchmark share: servers to start, and a raw client to call them."""
