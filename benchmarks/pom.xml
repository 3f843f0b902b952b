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

  <artifactId>ringsql-benchmarks</artifactId>
  <description>Measurements, each a ratio from one run</description>

  <dependencies>
    <dependency>
      <groupId>io.ringsql</groupId>
      <artifactId>ringsql-server</artifactId>
    </dependency>
    <!-- The driver has these two at run time only. They bring the peers' own libraries. -->
    <dependency>
      <groupId>io.ringsql</groupId>
      <artifactId>ringsql-storage-cassandra</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ringsql</groupId>
      <artifactId>ringsql-storage-local</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.8</version>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Only running the benchmark needs these drivers, which are large. -->
    <profile>
      <id>peers</id>
      <dependencies>
        <dependency>
          <groupId>org.duckdb</groupId>
          <artifactId>duckdb_jdbc</artifactId>
          <version>1.5.6.0</version>
          <scope>runtime</scope>
        </dependency>
        <dependency>
          <groupId>io.trino</groupId>
          <artifactId>trino-jdbc</artifactId>
          <version>434</version>
          <scope>runtime</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
