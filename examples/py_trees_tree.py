"""A py_trees tree that waits for a cup on the tray, and then sees whether the door is open.

Start `ns-reasoner up --memory none`, run this, and in a third terminal:

    ns-reasoner tell "the cup is on the tray and the door is open"
"""

import argparse
import sys
import time

import py_trees
from py_trees.common import Status

from ns_reasoner_ros.behaviours import AskCondition, WaitUntil


def delivery(namespace: str, patience_sec: float) -> py_trees.behaviour.Behaviour:
    """The last child stands for the robot's own action."""
    door_is_open = AskCondition("is the door open", namespace=namespace)
    return py_trees.composites.Sequence(
        "Deliver the cup",
        memory=True,
        children=[
            WaitUntil("is the cup on the tray", timeout_sec=patience_sec, namespace=namespace),
            # A condition runs for as long as its answer is unknown, so give it a limit.
            py_trees.decorators.Timeout("Know about the door", door_is_open, duration=patience_sec),
            py_trees.behaviours.Success("Drive through"),
        ],
    )


def main() -> int:
    """Tick ten times a second, and print the tree whenever it changes."""
    parser = argparse.ArgumentParser(description="Deliver a cup once it is on the tray.")
    parser.add_argument("--namespace", default="")
    parser.add_argument("--patience", type=float, default=60.0, metavar="SECONDS")
    options = parser.parse_args()

    tree = py_trees.trees.BehaviourTree(delivery(options.namespace, options.patience))
    shown = ""
    while tree.root.status not in (Status.SUCCESS, Status.FAILURE):
        tree.tick()
        if (picture := py_trees.display.ascii_tree(tree.root, show_status=True)) != shown:
            print(shown := picture, flush=True)
        time.sleep(0.1)
    tree.shutdown()
    return 0 if tree.root.status is Status.SUCCESS else 1


if __name__ == "__main__":
    sys.exit(main())
