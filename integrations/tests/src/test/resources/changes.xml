<?xml version="1.0" encoding="UTF-8"?>
<databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">
  <changeSet id="pets" author="test">
    <preConditions>
      <dbms type="ringsql"/>
      <not><tableExists tableName="pet"/></not>
    </preConditions>
    <createTable tableName="pet" remarks="Ann's pets">
      <column name="id" type="bigint" autoIncrement="true" startWith="10" incrementBy="2">
        <constraints primaryKey="true" nullable="false"/>
      </column>
      <column name="name" type="varchar(20)" remarks="What it answers to">
        <constraints nullable="false"/>
      </column>
      <column name="price" type="decimal(8,2)" defaultValueNumeric="1.5"/>
      <column name="tame" type="boolean" defaultValueBoolean="true"/>
      <column name="added" type="datetime" defaultValueComputed="CURRENT_TIMESTAMP"/>
      <column name="born" type="date"/>
      <column name="ORDER" type="int"/>
      <column name="chip" type="uuid"/>
      <column name="story" type="clob"/>
      <column name="photo" type="blob"/>
      <column name="nick" type="nvarchar(5)"/>
      <column name="fee" type="currency"/>
      <column name="weight" type="double"/>
      <column name="seen" type="timestamp"/>
      <column name="tags" type="set&lt;text&gt;"/>
    </createTable>
    <createIndex tableName="pet" indexName="pet_name"><column name="name"/></createIndex>
    <createSequence sequenceName="ticket" startValue="100" incrementBy="5"/>
  </changeSet>
  <changeSet id="rows" author="test">
    <preConditions>
      <columnExists tableName="pet" columnName="name"/>
      <indexExists tableName="pet" indexName="pet_name"/>
      <sequenceExists sequenceName="ticket"/>
      <primaryKeyExists tableName="pet"/>
    </preConditions>
    <insert tableName="pet">
      <column name="name" value="Ace"/>
      <column name="born" valueDate="2024-03-10"/>
      <column name="ORDER" valueSequenceNext="ticket"/>
    </insert>
    <loadData tableName="pet" file="pets.csv"/>
    <loadUpdateData tableName="pet" file="more-pets.csv" primaryKey="id"/>
    <update tableName="pet"><column name="tame" valueBoolean="false"/><where>id = 1</where></update>
    <delete tableName="pet"><where>id = 4</where></delete>
    <sql stripComments="true">
      UPDATE pet SET name = LEFT($a_1$Tom; -- it's $$;$a_1$, LENGTH($$/**/;$$) - 2) WHERE id = 3;
      BEGIN BATCH
        INSERT INTO pet (id, name, price, tame, added) VALUES (5, 'a; APPLY BATCH;', 1.5, TRUE, NOW());
        INSERT INTO pet (id, name, price, tame, added) VALUES (6, $b$'; APPLY BATCH;$b$, 1.5, TRUE, NOW());
      APPLY BATCH;
      DELETE FROM pet WHERE id = 6;
    </sql>
    <rollback><sql stripComments="false">DELETE /*+ FULL_SCAN */ FROM pet</sql></rollback>
  </changeSet>
  <changeSet id="filled" author="test"><tagDatabase tag="filled"/></changeSet>
  <changeSet id="columns" author="test">
    <addColumn tableName="pet"><column name="colour" type="varchar(10)"/></addColumn>
    <addDefaultValue tableName="pet" columnName="colour" defaultValue="brown"/>
    <addNotNullConstraint tableName="pet" columnName="price"/>
    <createTable tableName="log"><column name="line" type="text"/></createTable>
  </changeSet>
</databaseChangeLog>
