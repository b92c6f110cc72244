<?xml version="1.0" encoding="UTF-8"?>
<Context>
  <!-- H2 writes at each commit, and not twice a second, so that transactions reach the storage under test. -->
  <Resource name="jdbc/TradeDataSource" type="javax.sql.DataSource" driverClassName="org.h2.Driver" username="sa" password=""
            url="jdbc:h2:./database/app;IFEXISTS=TRUE;WRITE_DELAY=0;RETENTION_TIME=0;CACHE_SIZE=16384;QUERY_CACHE_SIZE=64;LOCK_TIMEOUT=120000;DB_CLOSE_DELAY=-1;TRACE_LEVEL_FILE=0"
            maxTotal="${layercost.workers}" maxIdle="${layercost.workers}" testOnBorrow="false"/>
</Context>
