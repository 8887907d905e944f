"""What each chapter shows. A module's `sections` function returns its named blocks and text."""
