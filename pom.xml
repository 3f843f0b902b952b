<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.ringsql</groupId>
  <artifactId>ringsql</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>RingSQL</name>
  <description>SQL through JDBC on a partitioned wide-column store, with no accidental scans</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <modules>
    <module>storage/api</module>
    <module>storage/local</module>
    <module>storage/ring</module>
    <module>storage/node</module>
    <module>storage/cassandra</module>
    <module>adapter</module>
    <module>driver</module>
    <module>tools</module>
    <module>samples</module>
    <module>server</module>
    <module>testing</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>

    <avatica.version>1.28.0</avatica.version>
    <commons-io.version>2.20.0</commons-io.version>
    <calcite.version>1.42.0</calcite.version>
    <!-- The Cassandra driver needs Netty 4.1. -->
    <netty.version>4.1.141.Final</netty.version>
    <ratis.version>3.3.0</ratis.version>
    <rocksdb.version>11.8.1</rocksdb.version>

    <!-- Tests are too short to repay the optimizing compiler, unless they hash many passwords. -->
    <test.jit.tier>1</test.jit.tier>

    <!-- JUnit interrupts a test that has run this long. -->
    <test.timeout>20 m</test.timeout>
    <!-- This ends a module's tests. It covers what JUnit's timeout does not: dynamic tests, and
         waits that ignore an interrupt. 0 is no limit. -->
    <test.jvm.seconds>7200</test.jvm.seconds>

    <!-- No answer may depend on the JVM's zone, locale or charset, so tests run in odd ones. -->
    <argLine>-Xmx1g -XX:TieredStopAtLevel=${test.jit.tier} -Duser.timezone=America/St_Johns -Duser.language=tr -Duser.country=TR -Dfile.encoding=ISO-8859-1</argLine>

    <errorprone.options>-XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/target/generated-sources/.*</errorprone.options>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-storage-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-storage-local</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-storage-ring</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-storage-node</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-storage-cassandra</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-adapter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-driver</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-tools</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-samples</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.ringsql</groupId>
        <artifactId>ringsql-storage-api</artifactId>
        <version>${project.version}</version>
        <type>test-jar</type>
        <scope>test</scope>
      </dependency>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- Calcite and the Cassandra driver bring parts of different versions, which do not fit. -->
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.20.1</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-bom</artifactId>
        <version>2.0.20</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- Calcite's dependencies would settle on 3.1, which is too old for its Commons Text. -->
      <dependency>
        <groupId>org.apache.commons</groupId>
        <artifactId>commons-lang3</artifactId>
        <version>3.22.0</version>
      </dependency>
      <dependency>
        <groupId>com.google.guava</groupId>
        <artifactId>guava</artifactId>
        <version>33.4.8-jre</version>
      </dependency>
      <dependency>
        <groupId>org.jspecify</groupId>
        <artifactId>jspecify</artifactId>
        <version>1.0.1</version>
      </dependency>
      <!-- The test jar of storage/api has it mock interfaces by proxies, which need no agent. -->
      <dependency>
        <groupId>org.mockito</groupId>
        <artifactId>mockito-core</artifactId>
        <version>5.20.0</version>
        <scope>test</scope>
      </dependency>
      <dependency>
        <groupId>com.code-intelligence</groupId>
        <artifactId>jazzer</artifactId>
        <version>0.30.0</version>
        <scope>test</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.7.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.5.6</version>
          <configuration>
            <forkedProcessTimeoutInSeconds>${test.jvm.seconds}</forkedProcessTimeoutInSeconds>
            <systemPropertyVariables>
              <junit.jupiter.execution.timeout.default>${test.timeout}</junit.jupiter.execution.timeout.default>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.11.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.6</version>
          <configuration>
            <forkedProcessTimeoutInSeconds>${test.jvm.seconds}</forkedProcessTimeoutInSeconds>
            <systemPropertyVariables>
              <junit.jupiter.execution.timeout.default>${test.timeout}</junit.jupiter.execution.timeout.default>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <googleJavaFormat>
                <version>1.28.0</version>
              </googleJavaFormat>
              <removeUnusedImports/>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Spotless, Error Prone and NullAway. -Dquick leaves them out. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs>
                <!-- JavaCC writes deprecations without the annotation. -->
                <arg>-Xlint:-dep-ann</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-XDaddTypeAnnotationsToSymbol=true</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.ringsql -XepOpt:NullAway:JSpecifyMode=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:NullAway:OFF -Xep:RequireExplicitNullMarking:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- What is shipped: here the sources, and in their modules the single jar, its Javadoc and
         the archive. -Dquick leaves them out, unless -Pdistribution asks for them. -->
    <profile>
      <id>distribution</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
                <configuration>
                  <excludeResources>true</excludeResources>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Runs the quick tests that need no other process: mvn verify -Dquick -Pfast. -->
    <profile>
      <id>fast</id>
      <properties>
        <skipITs>true</skipITs>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <includes>
                <include>%regex[io.ringsql.storage.(codec|key|schema|type|write).*Test.class]</include>
                <include>**/EmbeddedStoreContractTest.java</include>
                <include>io/ringsql/adapter/**/*Test.java</include>
                <include>io/ringsql/driver/**/*Test.java</include>
                <include>**/EmbeddedSqlTest.java</include>
              </includes>
              <!-- The slowest of those. -->
              <excludes>
                <exclude>**/LimitsTest.java</exclude>
                <exclude>**/LookupJoinTest.java</exclude>
                <exclude>**/ReadBudgetTest.java</exclude>
                <exclude>**/SerialWritesTest.java</exclude>
                <exclude>**/SmallHeapTest.java</exclude>
                <exclude>**/WireDecodersTest.java</exclude>
              </excludes>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Lifts the timeouts, for a search with many seeds or trials. -->
    <profile>
      <id>long</id>
      <activation>
        <property>
          <name>simulationSeeds</name>
        </property>
      </activation>
      <properties>
        <test.timeout>30 d</test.timeout>
        <test.jvm.seconds>0</test.jvm.seconds>
      </properties>
    </profile>
    <!-- Has Jazzer try each module's decoders for five minutes. -->
    <profile>
      <id>fuzz</id>
      <properties>
        <fuzz.seconds>300</fuzz.seconds>
        <test.timeout>30 d</test.timeout>
        <test.jvm.seconds>0</test.jvm.seconds>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <fuzz.seconds>${fuzz.seconds}</fuzz.seconds>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
