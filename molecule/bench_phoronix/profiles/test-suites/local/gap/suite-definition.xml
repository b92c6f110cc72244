<?xml version="1.0"?>
<PhoronixTestSuite>
  <SuiteInformation>
    <Title>gap</Title>
    <Version>1.0.0</Version>
    <TestType>System</TestType>
    <Description>One of its tests does not exist.</Description>
  </SuiteInformation>
  <Execute>
    <Test>local/probe-1.0.0</Test>
  </Execute>
  <Execute>
    <Test>local/absent-1.0.0</Test>
    <Arguments>8</Arguments>
    <Description>Count: 8</Description>
  </Execute>
</PhoronixTestSuite>
