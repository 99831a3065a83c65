"""Recording a path through a kernel or a program, and replaying it."""
