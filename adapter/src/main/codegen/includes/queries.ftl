<#-- The parts of queries that templates/Parser.jj puts into Calcite's productions. -->

SqlNodeList RingDistinctOn() :
{
    final Span s;
    final SqlNodeList keys;
}
{
    <DISTINCT> <ON> { s = span(); }
    <LPAREN> keys = ExpressionCommaList(s, ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
    { return RankSyntax.distinctOn(keys); }
}

/** Parses what follows FETCH FIRST. */
SqlNode RingFetchCount() :
{
    SqlNode count = SqlLiteral.createExactNumeric("1", getPos());
}
{
    [ count = UnsignedNumericLiteralOrParam() ]
    ( <ROW> | <ROWS> )
    (
        <ONLY> { return count; }
    |   <WITH> <TIES> { return RankSyntax.withTies(count); }
    )
}

/** Returns null if a query has neither clause. */
SqlNodeList RingOrderByAndPartitionLimit(SqlNode query) :
{
    SqlNodeList items = null;
    final SqlNode count;
}
{
    [
        items = OrderBy(query.isA(SqlKind.QUERY)) {
            if ("ann".equalsIgnoreCase(getToken(1).image) && getToken(2).kind == OF) {
                throw SqlState.UNSUPPORTED.error(
                    "ANN OF is not supported. Write ORDER BY similarity_cosine(v, ...) DESC, which"
                        + " reads every matching row, or search the index with a CQL client");
            }
        }
    ]
    [
        LOOKAHEAD(<PER_PARTITION_LIMIT>, { query.isA(SqlKind.QUERY) })
        <PER_PARTITION_LIMIT> count = UnsignedNumericLiteralOrParam()
        { items = RankSyntax.perPartition(items, count); }
    ]
    { return items; }
}

JAVACODE SqlNode joinAsQuery(SqlNode table) {
    if (!(table instanceof SqlJoin)) {
        return table;
    }
    final SqlParserPos position = table.getParserPosition();
    return new SqlSelect(position, null, SqlNodeList.of(SqlIdentifier.star(position)), table,
        null, null, null, null, null, null, null, null, null);
}

SqlNode RingJoinEscape() :
{
    final SqlNode join;
}
{
    <LBRACE_OJ> join = FromClause() <RBRACE> { return join; }
}

void RingLimitEscape(SqlNode[] offsetFetch) :
{
}
{
    <LBRACE_LIMIT> offsetFetch[1] = UnsignedNumericLiteralOrParam()
    [ <OFFSET> offsetFetch[0] = UnsignedNumericLiteralOrParam() ]
    <RBRACE>
}

SqlNode RingLikeEscape() :
{
    final SqlNode character;
}
{
    (
        <ESCAPE> character = Expression3(ExprContext.ACCEPT_SUB_QUERY)
    |   <LBRACE_ESCAPE> character = Expression3(ExprContext.ACCEPT_SUB_QUERY) <RBRACE>
    )
    { return character; }
}

/** Parses the escape of a function that has a syntax of its own, which is the same without it. */
SqlNode RingSyntaxEscape() :
{
    final SqlNode call;
}
{
    <LBRACE_FN> call = AtomicRowExpression() <RBRACE> { return call; }
}

SqlLiteral RingJdbcTypeSynonym() :
{
    final String name;
}
{
    ( ( <CLOB> | <NCHAR> | <NCLOB> ) { name = token.image; } | name = Identifier() )
    { return JdbcTypeNames.synonym(name).symbol(getPos()); }
}

SqlNode RingFunctionInFrom() :
{
    final SqlIdentifier name;
    final Span s;
    SqlNodeList operands = SqlNodeList.EMPTY;
    SqlOperator table = SqlStdOperatorTable.COLLECTION_TABLE;
}
{
    [ <LATERAL> ] name = CompoundTableIdentifier() { s = Span.of(name); }
    <LPAREN> [ operands = ExpressionCommaList(s, ExprContext.ACCEPT_SUB_QUERY) ] <RPAREN>
    [ LOOKAHEAD(2) <WITH> <ORDINALITY> { table = SqlStdOperatorTable.UNNEST_WITH_ORDINALITY; } ]
    {
        return table.createCall(s.end(this), createCall(name, s.end(this),
            SqlFunctionCategory.USER_DEFINED_TABLE_FUNCTION, null, operands.getList()));
    }
}

SqlNode RingUnnestCall() :
{
    final Span s;
    final SqlNodeList arrays;
}
{
    <UNNEST> { s = span(); }
    <LPAREN> arrays = ExpressionCommaList(s, ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
    {
        return createCall(new SqlIdentifier("unnest", s.pos()), s.end(this),
            SqlFunctionCategory.USER_DEFINED_FUNCTION, null, arrays.getList());
    }
}
