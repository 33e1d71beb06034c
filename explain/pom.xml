<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.laggard</groupId>
    <artifactId>laggard</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>laggard-explain</artifactId>
  <description>Readers of other tools' files</description>

  <dependencies>
    <dependency>
      <groupId>org.laggard</groupId>
      <artifactId>laggard-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.laggard</groupId>
      <artifactId>laggard-report</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.20.0</version>
    </dependency>
  </dependencies>
</project>
