"""Ask a question through `ns-reasoner mcp` and fetch its pictures, as a language model's host would.

python examples/mcp_client.py "Who cut the bread?" --from test/language/kitchen.json

What follows the question is passed to `ns-reasoner mcp`. Without --from, the running nodes are asked.
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


async def main(question: str, options: list[str]) -> int:
    # Unless it is given the environment, the SDK drops ROS_DOMAIN_ID and all else that ROS needs.
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "ns_reasoner_ros", "mcp", *options], env=dict(os.environ)
    )
    async with Client(server) as client:
        # A host gives its model these tools and client.instructions, and makes the calls that it asks for.
        names = [tool.name for tool in (await client.list_tools()).tools]
        print("Tools:", ", ".join(names))

        result = await client.call_tool("ask", {"question": question})
        if result.is_error:
            print(result.content[0].text, file=sys.stderr)
            return 1
        answer = result.structured_content
        if answer["status"] == "answered":
            print(f"{answer['answer']} (confidence {answer['confidence']}). {answer['reason']}")
        else:
            print(f"No answer: {answer['status']}. {answer['reason']}")

        if "answer_id" in answer:
            shown = await client.call_tool("pictures", {"answer_id": answer["answer_id"]})
            print(sum(block.type == "image" for block in shown.content), "pictures")
    return 0


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(asyncio.run(main(sys.argv[1], sys.argv[2:])))
