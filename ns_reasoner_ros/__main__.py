"""`python -m ns_reasoner_ros` is `ns-reasoner`."""

from ns_reasoner_ros.cli.app import main

main()
