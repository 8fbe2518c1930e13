<?xml version="1.0"?>
<root BTCPP_format="4" main_tree_to_execute="Deliver">
  <BehaviorTree ID="Deliver">
    <Sequence>
      <!-- Wait until: ask twice a second, 120 times at most. -->
      <RetryUntilSuccessful num_attempts="120">
        <Delay delay_msec="500">
          <Sequence>
            <Ask service_name="ask" question="is the cup on the tray" answer="{cup}" reason="{reason}"/>
            <ScriptCondition code="cup == 'yes'"/>
          </Sequence>
        </Delay>
      </RetryUntilSuccessful>

      <!-- A condition has three outcomes. Replace each Script with the robot's own action. -->
      <ForceSuccess>
        <Ask service_name="ask" question="is the door open" answer="{door}" reason="{reason}"/>
      </ForceSuccess>
      <Switch2 variable="{door}" case_1="yes" case_2="no">
        <Script code="next := 'drive through'"/>
        <Script code="next := 'open the door'"/>
        <Script code="next := 'go and look'"/>
      </Switch2>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <Action ID="Ask">
      <input_port name="service_name">The ask service</input_port>
      <input_port name="question">In English</input_port>
      <output_port name="answer">The short answer, or "unknown"</output_port>
      <output_port name="reason">One sentence for a person</output_port>
    </Action>
  </TreeNodesModel>
</root>
