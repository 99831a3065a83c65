"""Finds the bytes of VMFUNC in a program's executable pages, and rewrites them away."""
