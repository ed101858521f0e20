"""A support agent that can refund one order, as far as the rules of `policy-canvas demo` let it."""

import argparse
import logging
import os

import httpx
from guard import Guard
from langchain.agents import create_agent
from langchain.chat_models import BaseChatModel
from langchain.messages import HumanMessage
from langchain.tools import tool

ORDER = {"total": 1200, "days_since_delivery": 3}


@tool
def issue_refund(amount: float) -> str:
    """Gives back money for the customer's order."""
    return f"Refunded {amount:.2f}"


def answer(model: str | BaseChatModel, url: str, token: str, message: str) -> str:
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}) as http:
        agent = create_agent(model, [issue_refund], middleware=[Guard(http, facts=lambda _: {"order": ORDER})])
        return str(agent.invoke({"messages": [HumanMessage(message)]})["messages"][-1].text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a chat model as LangChain names it, PROVIDER:MODEL")
    parser.add_argument("message", help="what the customer says")
    parser.add_argument("--url", default="http://127.0.0.1:8080", help="where Policy Canvas is (default: %(default)s)")
    args = parser.parse_args()
    token = os.environ.get("POLICY_CANVAS_TOKEN") or parser.error("set POLICY_CANVAS_TOKEN to an agent's API token")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("guard").setLevel(logging.INFO)
    print(answer(args.model, args.url, token, args.message))


if __name__ == "__main__":
    main()
