<#-- The entry point, and every statement but DDL. Queries are Calcite's own productions. -->

SqlStatement RingStatementEof() :
{
    final SqlStatement statement;
}
{
    (
        LOOKAHEAD({ isTransactionStatement() }) statement = RingTransaction()
    |   LOOKAHEAD({ postgres && isSettingStatement() }) statement = PostgresSettingStatement()
    |   statement = RingExplain()
    |   LOOKAHEAD(( <CREATE> | <ALTER> | <DROP> ) <SEQUENCE>) statement = RingSequenceDefinition()
    |   LOOKAHEAD(<CREATE> [ <OR> <REPLACE> ] <VIEW>) statement = RingSavedView()
    |   LOOKAHEAD(RingTableFromQueryStart()) statement = RingTableFromQuery()
    |   LOOKAHEAD(<CREATE> <MATERIALIZED>, { !SummarySyntax.hasKeyAfterQuery(getOriginalSql()) })
        statement = RingCreateSummary()
    |   LOOKAHEAD(1) statement = RingRefresh()
    |   statement = RingDefinition()
    |   LOOKAHEAD(1) statement = RingUse()
    |   LOOKAHEAD(1) statement = RingShow()
    |   LOOKAHEAD(1) statement = RingSet()
    |   LOOKAHEAD(1) statement = RingReset()
    |   statement = RingDescribe()
    |   statement = RingQueryOrWrite()
    )
    <EOF>
    { return statement; }
}

SqlStatement RingQueryOrWrite() :
{
    final SqlStatement statement;
    final SqlNode query;
}
{
    (
        statement = RingModification(null)
    |   LOOKAHEAD(1) statement = RingAfterWith()
    |   statement = RingBatch()
    |   LOOKAHEAD(CqlJsonQueryStart())
        query = CqlJsonQuery() { statement = new SqlStatement.Query(query); }
    |   query = RingQuery()
        (
            LOOKAHEAD(1) statement = RingLockedQuery(query)
        |   { statement = new SqlStatement.Query(query); }
        )
    )
    { return statement; }
}

SqlNode RingQuery() :
{
    SqlNode query;
}
{
    (
        LOOKAHEAD(<LPAREN>) query = QueryOrExpr(ExprContext.ACCEPT_QUERY)
    |   query = Query(ExprContext.ACCEPT_QUERY)
    )
    query = OrderByLimitOpt(query)
    { return query; }
}

SqlStatement RingExplain() :
{
    boolean analyze = false;
    final SqlStatement statement;
}
{
    <EXPLAIN>
    (
        LOOKAHEAD({ getToken(1).image.equalsIgnoreCase("ADVICE") }) statement = RingAdvice()
        { return statement; }
    |   LOOKAHEAD({ true })
        (
            LOOKAHEAD(<LPAREN> ( <ANALYZE> | <FORMAT> | <IDENTIFIER> )) analyze = PostgresExplainOptions()
        |   LOOKAHEAD({ true })
            [ LOOKAHEAD(1) ( <ANALYZE> { analyze = true; } | <PLAN> <FOR> ) ]
            [ LOOKAHEAD({ isWordAt(1, "verbose") }) <IDENTIFIER> ]
        )
        statement = RingQueryOrWrite()
        { return new SqlStatement.Explain(statement, analyze); }
    )
}

SqlStatement RingAdvice() :
{
    final Token before;
    final List<SqlNode> texts = new ArrayList<SqlNode>();
    SqlNode node;
}
{
    Identifier() { before = token; }
    (
        <FOR> node = RingTextOrParameter() { texts.add(node); }
        ( <COMMA> node = RingTextOrParameter() { texts.add(node); } )*
        { return new AdviceSyntax.ForTexts(texts); }
    |   node = RingQuery()
        { return new AdviceSyntax.ForQuery(new RuleSyntax(node, wordsAfter(before))); }
    )
}

SqlNode RingTextOrParameter() :
{
    final SqlNode parameter;
    final String text;
}
{
    parameter = DynamicParam() { return parameter; }
|   text = RingText() { return SqlLiteral.createCharString(text, getPos()); }
}

SqlStatement RingUse() :
{
    final String keyspace;
}
{
    <USE> keyspace = Identifier()
    { return SettingSyntax.use(keyspace); }
}

SqlStatement RingShow() :
{
    String keyspace = null;
    final TableName table;
    final Property property;
}
{
    <SHOW>
    (
        <KEYSPACES> { return new SqlStatement.ShowKeyspaces(); }
    |
        <CREATE> ( <TABLE> | [ <MATERIALIZED> ] <VIEW> ) table = RingTableName()
        { return new SqlStatement.ShowCreate(table); }
    |
        <TABLES> [ ( <FROM> | <IN> ) keyspace = Identifier() ]
        { return new SqlStatement.ShowTables(keyspace); }
    |
        <ALL> { return new SqlStatement.ShowAll(); }
    |
        try {
            property = RingProperty()
        } catch (RingSqlException e) {
            throw e.state().error("%s. SHOW also takes ALL, KEYSPACES, TABLES and CREATE TABLE", e.getMessage());
        }
        { return new SqlStatement.ShowProperty(property); }
    )
}

/** CQL has USING before an UPDATE's SET and after an INSERT's VALUES. Both places work. */
Using RingUsing(Using using) :
{
}
{
    [ <USING> using = RingUsingOption(using) ( <AND> using = RingUsingOption(using) )* ]
    { return using; }
}

Using RingUsingOption(Using using) :
{
    final SqlNode value;
}
{
    <TIMESTAMP> value = RingNumberOrParameter() { return using.withTimestamp(value); }
|   <TTL> value = RingNumberOrParameter() { return using.withTtl(value); }
}

SqlNode RingNumberOrParameter() :
{
    final SqlNode value;
}
{
    (
        LOOKAHEAD({ postgres && getToken(1).kind != MINUS && getToken(1).kind != PLUS })
        value = PostgresCount()
    |   value = NumericLiteral()
    |   value = DynamicParam()
    )
    { return value; }
}

TableName RingTableName() :
{
    final String first;
    final String second;
}
{
    first = Identifier()
    [ <DOT> second = Identifier() { return new TableName(first, second); } ]
    { return new TableName(null, first); }
}

void RingNames(List<String> names) :
{
}
{
    <LPAREN> RingName(names) ( <COMMA> RingName(names) )* <RPAREN>
}

void RingName(List<String> names) :
{
    final String name;
}
{
    name = Identifier() { names.add(name); }
}

boolean RingIfNotExists() :
{
}
{
    [ <IF> <NOT> <EXISTS> { return true; } ]
    { return false; }
}

boolean RingIfExists() :
{
}
{
    [ <IF> <EXISTS> { return true; } ]
    { return false; }
}
