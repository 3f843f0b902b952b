package io.ringsql.testing.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.samples.AirData;
import io.ringsql.storage.security.TestCertificates;
import io.ringsql.storage.security.UserFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs real PostgreSQL clients against {@code ringsql serve}, which holds the sample flights under
 * the guard. Where PostgreSQL has the same data, the expected answers are those it gives.
 */
@Tag("clients")
final class PostgresClientsTest {
  private static final String NODE_DRIVER = "pg@8.23.1";

  @TempDir static Path npm;

  @Nested
  final class OnLoopback extends Clients {
    @Override
    List<String> protect(Path folder, Map<String, String> environment) {
      environment.put("PGSSLMODE", "disable");
      return List.of();
    }
  }

  @Nested
  final class WithTlsAndScram extends Clients {
    @Override
    List<String> protect(Path folder, Map<String, String> environment) throws Exception {
      String keystore = TestCertificates.keystore(folder, "server").toString();
      Path certificate = folder.resolve("server.pem");
      String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
      Files.writeString(
          certificate,
          new Programs(folder, Map.of())
              .run(
                  keytool,
                  "-exportcert",
                  "-rfc",
                  "-keystore",
                  keystore,
                  "-storepass",
                  TestCertificates.PASSWORD));
      Path users = folder.resolve("users");
      UserFile.put(users, "ringsql", "secret");
      environment.put("PGPASSWORD", "secret");
      environment.put("PGSSLMODE", "verify-full");
      environment.put("PGSSLROOTCERT", certificate.toString());
      // With this, libpq refuses to sign in by anything but SCRAM.
      environment.put("PGCHANNELBINDING", "require");
      return List.of("--tls-keystore", keystore, "--users", users.toString());
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Clients {
    private Commands commands;
    private Programs programs;

    /** Returns the server's options for security, and adds the clients' side of them. */
    abstract List<String> protect(Path folder, Map<String, String> environment) throws Exception;

    @BeforeAll
    void serveTheFlights(@TempDir Path folder) throws Exception {
      String address = Commands.freeAddresses(1).get(0);
      Map<String, String> environment = new HashMap<>();
      environment.put("PGHOST", "127.0.0.1");
      environment.put("PGPORT", address.substring(address.indexOf(':') + 1));
      environment.put("PGDATABASE", "ringsql");
      // A server without users shows this name as the owner of everything.
      environment.put("PGUSER", "ringsql");
      environment.put("NODE_PATH", npm.resolve("node_modules").toString());
      List<String> serve = new ArrayList<>();
      serve.addAll(
          List.of(
              "serve", "jdbc:ringsql:embedded:" + folder.resolve("data") + "?scanTables=public.*"));
      serve.addAll(List.of("--listen", "127.0.0.1:0", "--postgres", address));
      serve.addAll(protect(folder, environment));
      commands =
          new Commands(folder, Map.of("RINGSQL_KEYSTORE_PASSWORD", TestCertificates.PASSWORD));
      programs = new Programs(folder, environment);
      programs.require("postgresql-client", "psql", "--version");
      commands.start(serve.toArray(String[]::new)).ready();

      for (AirData data : AirData.values()) {
        try (InputStream content = data.open()) {
          Files.copy(content, folder.resolve(data.fileName()));
        }
      }
      String loaded =
          psql(
              """
              \\i air.sql
              \\copy air.flights FROM flights-day.csv CSV HEADER
              \\copy air.airports FROM airports.csv WITH (FORMAT csv, HEADER true)
              ALTER TABLE air.airports WITH scannable = true;
              CREATE INDEX flights_destination ON air.flights (destination);
              CREATE VIEW air.late AS SELECT origin, id, delay FROM air.flights WHERE delay > 60;
              """);
      assertThat(loaded).contains("COPY 16938\nCOPY 3376\n");
    }

    @AfterAll
    void stop() {
      if (commands != null) {
        commands.close();
      }
    }

    @Test
    void psqlListsAndDescribes() throws Exception {
      assertThat(psql("\\l")).contains("\nringsql|ringsql|UTF8|");
      assertThat(psql("\\dn")).contains("\nair|", "\npublic|").doesNotContain("pg_catalog");
      assertThat(psql("\\dt air.*"))
          .contains("air|airports|table|ringsql\nair|flights|table|ringsql\n(2 rows)");
      assertThat(psql("\\dv air.*")).contains("air|late|view|ringsql\n(1 row)");
      assertThat(psql("\\di air.*"))
          .contains(
              """
              air|airports_pkey|index|ringsql|airports
              air|flights_destination|index|ringsql|flights
              air|flights_pkey|index|ringsql|flights
              (3 rows)
              """);
      assertThat(psql("SET search_path = air;\n\\d")).contains("|airports|", "|late|", "(3 rows)");
      assertThat(psql("\\d air.flights"))
          .isEqualTo(
              """
              Table "air.flights"
              Column|Type|Collation|Nullable|Default
              origin|text||not null|
              departed|timestamp with time zone||not null|
              id|integer||not null|
              destination|text|||
              delay|integer|||
              distance|integer|||
              Indexes:
                  "flights_pkey" PRIMARY KEY, btree (origin, departed, id)
                  "flights_destination" btree (destination)
              """);
      assertThat(psql("\\d+ air.late")).contains("delay|integer|", "View definition:", "> 60");
    }

    @Test
    void psqlCopiesOutWhatItCopiedIn() throws Exception {
      psql("\\copy (SELECT * FROM air.flights WHERE origin = 'SFO') TO sfo.csv CSV HEADER");
      List<String> source = Files.readAllLines(programs.folder().resolve("flights-day.csv"));
      assertThat(
              Files.readString(programs.folder().resolve("sfo.csv")).replace("+00,", ",").lines())
          .hasSize(347)
          .containsExactlyInAnyOrderElementsOf(
              source.stream().filter(line -> line.matches("(origin|SFO),.*")).toList());
      assertThat(psql("\\copy air.airports TO STDOUT").lines())
          .hasSize(3376)
          .anyMatch(line -> line.startsWith("ORD\tChicago O'Hare International\tChicago\tIL\t"));
    }

    @Test
    void psycopg2ReadsAndWrites() throws Exception {
      assertThat(python("dbapi.py"))
          .isEqualTo(
              """
              [("Chicago O'Hare International",), ('San Francisco International',)]
              720143 miles
              scan 54R01
              then 25P02
              2 updated
              [('kept', '00ff'), ('copied', None)]
              """);
    }

    @Test
    void sqlAlchemyReflects() throws Exception {
      assertThat(python("reflection.py"))
          .isEqualTo(
              """
              True ['airports', 'flights']
              ['late']
              origin TEXT False
              departed TIMESTAMP WITH TIME ZONE False
              id INTEGER False
              destination TEXT True
              delay INTEGER True
              distance INTEGER True
              key ['origin', 'departed', 'id']
              indexes [('flights_destination', ['destination'])]
              view ['origin', 'id', 'delay']
              [('Los Angeles', 36), ('Seattle', 22)]
              """);
    }

    @Test
    void pandasReadsAndSavesFrames() throws Exception {
      assertThat(python("frames.py"))
          .isEqualTo(
              """
              346 3789 2001-01-08 00:14:00+00:00
              3376 airports
              [113510, 113520, 113529, 130376, 130431]
              """);
    }

    @Test
    void odbcListsAndQueries() throws Exception {
      programs.require(
          "unixodbc and odbc-postgresql", "odbcinst", "-q", "-d", "-n", "PostgreSQL Unicode");
      Map<String, String> variables = programs.environment();
      String source =
          "Driver=PostgreSQL Unicode;Server=127.0.0.1;Port=%s;Database=ringsql;Uid=ringsql;Pwd=%s;SSLmode=%s"
              .formatted(
                  variables.get("PGPORT"),
                  variables.getOrDefault("PGPASSWORD", ""),
                  variables.get("PGSSLMODE"));
      String input =
          """
          SET search_path = air
          help
          help flights
          SELECT departed, destination, delay FROM flights WHERE origin = 'SFO' \
          AND departed >= {ts '2001-01-08 18:00:00'} ORDER BY departed LIMIT 2
          """;
      assertThat(programs.feed(input, "isql", "-b", "-v", "-d|", "-k", source))
          .contains(
              "ringsql|air|flights|TABLE|\nringsql|air|late|VIEW|",
              "ringsql|air|flights|departed|11|timestamptz|",
              "ringsql|air|flights|distance|4|int4|",
              "2001-01-08 18:00:00|SEA|20\n2001-01-08 18:10:00|SAN|-8\n")
          .doesNotContain("ERROR");
    }

    @Test
    void nodeReadsAndWrites() throws Exception {
      programs.require("nodejs and npm", "npm", "--version");
      programs.run(
          "npm",
          "install",
          "--prefix",
          npm.toString(),
          "--ignore-scripts",
          "--no-audit",
          NODE_DRIVER);
      assertThat(programs.run("node", script("flights.js")))
          .isEqualTo(
              """
              [{"departed":"2001-01-08T18:00:00.000Z","destination":"SEA","delay":20}]
              [{"count":"346"}]
              [{"count":"1323"}]
              54R01
              [{"id":1,"tags":["a,b","\\""],"ok":true}]
              23505
              """);
    }

    @Test
    void rReadsAndSavesFrames() throws Exception {
      programs.require("r-cran-rpostgresql", "Rscript", "-e", "library(RPostgreSQL)");
      assertThat(programs.run("Rscript", script("flights.R")))
          .isEqualTo("346 3789 POSIXct\nTRUE TRUE\n3789\nTRUE\n");
    }

    private String psql(String input) throws IOException, InterruptedException {
      return programs.feed(input, "psql", "--no-psqlrc", "--no-align", "-v", "ON_ERROR_STOP=1");
    }

    private String python(String name) throws IOException, InterruptedException {
      programs.requirePython();
      return programs.run(Programs.PYTHON, script(name));
    }

    private static String script(String name) {
      return Path.of("src/test/resources/programs", name).toAbsolutePath().toString();
    }
  }
}
