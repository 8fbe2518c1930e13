"""What `ns-reasoner bench` measures. A module that `--part` names yields its lines from `measure`."""
