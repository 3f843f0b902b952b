package io.ringsql.testing.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class JdbcTemplateIT extends ShopTest {
  private JdbcTemplate jdbc;

  record Order(int id, BigDecimal total, LocalDate placed) {}

  @BeforeEach
  void connect() {
    jdbc = new JdbcTemplate(new DriverManagerDataSource(url));
  }

  @Test
  void writesABatchAndMapsItToRecords() {
    LocalDate day = LocalDate.of(2025, 1, 31);
    int[] counts =
        jdbc.batchUpdate(
            "INSERT INTO orders (customer, id, total, placed) VALUES (?, ?, ?, ?)",
            List.of(
                new Object[] {"cy", 1, new BigDecimal("1.10"), day},
                new Object[] {"cy", 2, null, null}));

    assertThat(counts).containsExactly(1, 1);
    assertThat(
            jdbc.query(
                "SELECT id, total, placed FROM orders WHERE customer = ? ORDER BY id",
                new DataClassRowMapper<>(Order.class),
                "cy"))
        .containsExactly(new Order(1, new BigDecimal("1.10"), day), new Order(2, null, null));
  }

  @Test
  void expandsANamedListOfKeys() {
    assertThat(
            new NamedParameterJdbcTemplate(jdbc)
                .queryForObject(
                    "SELECT SUM(total) FROM orders WHERE customer IN (:names) AND id = :id",
                    Map.of("names", List.of("ada", "bo", "nobody"), "id", 1),
                    BigDecimal.class))
        .isEqualByComparingTo("15.50");
  }

  @Test
  void buildsAnInsertFromMetadata() {
    UUID token = new UUID(1, 2);
    new SimpleJdbcInsert(jdbc)
        .withTableName("customers")
        .execute(Map.of("name", "cy", "token", token));

    assertThat(jdbc.queryForMap("SELECT * FROM customers WHERE name = 'cy'"))
        .containsEntry("token", token)
        .containsEntry("city", null);
  }

  @Test
  void translatesErrors() {
    assertThatThrownBy(() -> jdbc.queryForList("SELECT * FROM nowhere"))
        .isInstanceOf(BadSqlGrammarException.class);
    assertThatThrownBy(() -> jdbc.update("INSERT INTO customers (name) VALUES (?)", (Object) null))
        .isInstanceOf(DataIntegrityViolationException.class);
  }
}
