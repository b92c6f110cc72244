---
argument_specs:
  main:
    short_description: Measure a Java web application on Tomcat and H2 with JMeter
    description:
      - Runs on the play's host, from a clean database, and sets C(bench_app_samples).
    options:
      bench_app_war:
        description: A WAR file on the controller, or a directory with its contents. If empty, the toolbox's own stock-trading application.
        type: str
        default: ""
      bench_app_database_script:
        description: A file of SQL on the controller, which fills the database of your WAR.
        type: str
        default: ""
      bench_app_javax:
        description: Convert your WAR from the javax packages to the jakarta ones, which Tomcat 10 needs.
        type: bool
        default: false
      bench_app_accounts:
        description: The accounts of the stock-trading application.
        type: int
        default: 15000
      bench_app_stocks:
        description: The stocks of that application.
        type: int
        default: 10000
      bench_app_holdings:
        description: The holdings in each account.
        type: int
        default: 5
      bench_app_test_plan:
        description: >-
          A JMeter test plan on the controller, or a directory with one plan and its files. If empty, the plan of the stock-trading
          application. A directory may also hold CSV files, and plugins in C(lib/).
        type: str
        default: ""
      bench_app_properties:
        description: JMeter properties for your test plan, as in V(TOPUID=999 STOCKS=499).
        type: str
        default: ""
      bench_app_threads:
        description: JMeter's threads. Tomcat's workers and connection pool are sized to match.
        type: int
        default: 50
      bench_app_warm_up:
        description: How long the load runs before it is measured.
        type: raw
        default: 60
      bench_app_duration:
        description: How long to measure, as in V(60) or V(3m). It counts from when all threads are running.
        type: raw
        default: 60
      bench_app_interval:
        description: The length of the intervals whose throughput is reported as context.
        type: raw
        default: 6
      bench_app_heap:
        description: Tomcat's heap.
        type: raw
        default: 1g
      bench_app_collector_threads:
        description: >-
          The threads of Tomcat's garbage collector. V(1) is the serial collector, and more the parallel one. V(0) is one for each CPU
          that the server has, up to 8.
        type: int
        default: 0
      bench_app_port:
        description: The port that Tomcat listens on. The server's firewall must let it in.
        type: int
        default: 27000
