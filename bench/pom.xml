<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.laggard</groupId>
    <artifactId>laggard</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>laggard-bench</artifactId>
  <description>MPI workloads, the test cluster, end-to-end tests and benchmarks; never shipped</description>

  <dependencies>
    <dependency>
      <groupId>org.laggard</groupId>
      <artifactId>laggard-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.laggard</groupId>
      <artifactId>laggard-analysis</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.laggard</groupId>
      <artifactId>laggard-ingest-agent</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <version>1.64.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.deque.html.axe-core</groupId>
      <artifactId>playwright</artifactId>
      <version>4.10.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
