"""What the hardware costs in an FPGA's cells."""
