<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ringsql</groupId>
    <artifactId>ringsql</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ringsql-samples</artifactId>
  <description>Small runnable programs and their data</description>

  <dependencies>
    <dependency>
      <groupId>io.ringsql</groupId>
      <artifactId>ringsql-driver</artifactId>
    </dependency>
    <!-- For one sample, so the modules that use the sample data do not inherit it. -->
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>7.1.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.3.232</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
