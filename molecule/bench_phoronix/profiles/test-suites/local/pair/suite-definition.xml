<?xml version="1.0"?>
<PhoronixTestSuite>
  <SuiteInformation>
    <Title>pair</Title>
    <Version>1.0.0</Version>
    <TestType>System</TestType>
    <Description>Two tests.</Description>
  </SuiteInformation>
  <Execute>
    <Test>local/probe-1.0.0</Test>
  </Execute>
  <Execute>
    <Test>local/steps-1.0.0</Test>
    <Arguments>8</Arguments>
    <Description>Count: 8</Description>
  </Execute>
</PhoronixTestSuite>
