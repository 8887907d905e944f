"""Running only the chapters that a change can affect. docs/architecture.md has the plan."""
