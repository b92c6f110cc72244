<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>Steps</Title>
    <Description>Prints the chosen number of milliseconds.</Description>
    <ResultScale>ms</ResultScale>
    <Proportion>LIB</Proportion>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux</SupportedPlatforms>
    <TestType>System</TestType>
    <License>Free</License>
    <Status>Verified</Status>
  </TestProfile>
  <TestSettings>
    <Option>
      <DisplayName>Count</DisplayName>
      <Identifier>count</Identifier>
      <Menu>
        <Entry><Name>1</Name><Value>1</Value></Entry>
        <Entry><Name>2</Name><Value>2</Value></Entry>
        <Entry><Name>8</Name><Value>8</Value></Entry>
      </Menu>
    </Option>
  </TestSettings>
</PhoronixTestSuite>
