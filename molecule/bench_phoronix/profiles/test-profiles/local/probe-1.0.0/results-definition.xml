<?xml version="1.0"?>
<PhoronixTestSuite>
  <ResultsParser>
    <OutputTemplate>Figure: #_RESULT_#</OutputTemplate>
  </ResultsParser>
</PhoronixTestSuite>
