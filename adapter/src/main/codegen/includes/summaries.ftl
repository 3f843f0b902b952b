<#-- Summaries. CQL's materialized view, whose key follows its query, is in definitions.ftl. -->

SqlStatement RingCreateSummary() :
{
    final boolean ifNotExists;
    final TableName name;
    final List<String> columns = new ArrayList<String>();
    Definition.PrimaryKey key = null;
    java.time.Duration every = null;
    java.time.Duration grace = null;
    final Token before;
    final SqlNode node;
    final RuleSyntax query;
    final boolean withData;
}
{
    <CREATE> <MATERIALIZED> <VIEW> ifNotExists = RingIfNotExists() name = RingTableName()
    [ RingNames(columns) ]
    [ LOOKAHEAD(1) key = RingPrimaryKey() ]
    [
        LOOKAHEAD(1)
        (
            every = RingRefreshEvery() [ LOOKAHEAD(1) grace = RingGracePeriod() ]
        |   grace = RingGracePeriod() [ LOOKAHEAD(1) every = RingRefreshEvery() ]
        )
    ]
    before = <AS> node = RingQuery() { query = new RuleSyntax(node, wordsAfter(before)); }
    withData = RingWithData()
    { return new SavedQuery.AsSummary(name, columns, key, every, grace, query, withData, ifNotExists); }
}

java.time.Duration RingRefreshEvery() :
{
}
{
    <REFRESH> <EVERY> { return RingPeriod("REFRESH EVERY"); }
}

java.time.Duration RingGracePeriod() :
{
}
{
    <GRACE> <PERIOD> { return RingPeriod("GRACE PERIOD"); }
}

<#-- Takes all up to the next clause, since a length of time has many spellings. -->
JAVACODE java.time.Duration RingPeriod(String clause)
{
    Token before = token;
    while (!List.of(AS, PRIMARY, REFRESH, GRACE, EOF).contains(getToken(1).kind)) {
        getNextToken();
    }
    return SummarySyntax.period(clause, wordsAfter(before));
}

SqlStatement RingRefresh() :
{
    final TableName name;
    SqlNode where = null;
    boolean withData = true;
}
{
    <REFRESH> <MATERIALIZED> <VIEW>
    [ LOOKAHEAD({ getToken(1).kind == CONCURRENTLY && !List.of(EOF, DOT, WHERE, WITH).contains(getToken(2).kind) }) <CONCURRENTLY> ]
    name = RingTableName()
    ( LOOKAHEAD(1) where = Where() | withData = RingWithData() )
    { return new SqlStatement.Refresh(name, where, withData); }
}
