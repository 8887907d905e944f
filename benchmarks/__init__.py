"""Speed, measured side by side with a peer in one run. See docs/performance.md."""
