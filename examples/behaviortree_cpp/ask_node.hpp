// The `ask` service as a BehaviorTree.CPP 4 node, on BehaviorTree.ROS2. Register it with
//   factory.registerNodeType<AskNode>("Ask", params);  // params is a BT::RosNodeParams
#pragma once

#include <string>

#include <behaviortree_ros2/bt_service_node.hpp>
#include <ns_reasoner_interfaces/srv/ask.hpp>

// SUCCESS means that there is an answer, which may be "no". FAILURE means that there is none.
class AskNode : public BT::RosServiceNode<ns_reasoner_interfaces::srv::Ask>
{
public:
  using RosServiceNode::RosServiceNode;

  static BT::PortsList providedPorts()
  {
    return providedBasicPorts({
      BT::InputPort<std::string>("question"),
      BT::OutputPort<std::string>("answer"),
      BT::OutputPort<std::string>("reason"),
    });
  }

  bool setRequest(Request::SharedPtr & request) override
  {
    return getInput("question", request->question).has_value();
  }

  BT::NodeStatus onResponseReceived(const Response::SharedPtr & response) override
  {
    using Answer = ns_reasoner_interfaces::msg::Answer;
    const Answer & answer = response->answer;
    if (answer.status == Answer::NOT_UNDERSTOOD) {
      throw BT::RuntimeError(name(), ": ", answer.reason);  // Asking again would not help.
    }
    if (answer.status != Answer::ANSWERED) {
      return unknown(answer.reason);
    }
    setOutput("answer", answer.text);
    setOutput("reason", answer.reason);
    return BT::NodeStatus::SUCCESS;
  }

  BT::NodeStatus onFailure(BT::ServiceNodeErrorCode error) override
  {
    return unknown(BT::toStr(error));
  }

private:
  // Overwrites the last answer, so that it is never taken for a current one.
  BT::NodeStatus unknown(const std::string & reason)
  {
    setOutput("answer", std::string("unknown"));
    setOutput("reason", reason);
    return BT::NodeStatus::FAILURE;
  }
};
