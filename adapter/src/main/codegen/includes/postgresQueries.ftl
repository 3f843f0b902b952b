<#-- The forms of queries that PostgreSQL's clients write. -->

void PostgresOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    final SqlOperator operator;
    final SqlNodeList items;
}
{
    LOOKAHEAD(1)
    ( <ISNULL> { operator = SqlStdOperatorTable.IS_NULL; } | <NOTNULL> { operator = SqlStdOperatorTable.IS_NOT_NULL; } )
    { checkNonQueryExpression(exprContext); list.add(new SqlParserUtil.ToTreeListItem(operator, getPos())); }
|
    (
        ( <LIKE_SYMBOL> | <ARRAY_OVERLAP> | <VERTICAL_BAR> | <BIT_XOR> )
        { operator = PostgresSyntax.operator(token.image); }
    |   <OPERATOR> <LPAREN> operator = postgresOperatorName() <RPAREN>
    )
    { checkNonQueryExpression(exprContext); }
    (
        LOOKAHEAD(( <ANY> | <SOME> | <ALL> ) <LPAREN>)
        ( <ANY> | <SOME> | <ALL> ) {
            list.add(new SqlParserUtil.ToTreeListItem(
                PostgresSyntax.quantified(operator, token.kind == ALL), getPos()));
        }
        items = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_NONCURSOR)
        { list.add(items.size() == 1 && items.get(0).isA(SqlKind.QUERY) ? items.get(0) : items); }
    |
        { list.add(new SqlParserUtil.ToTreeListItem(operator, getPos())); }
        AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY)
    )
}

/** Reads what is in the brackets of OPERATOR(pg_catalog.!~*), which can be several tokens. */
JAVACODE SqlOperator postgresOperatorName() {
    if (isWordAt(1, "pg_catalog") && getToken(2).kind == DOT) {
        getNextToken();
        getNextToken();
    }
    final StringBuilder name = new StringBuilder();
    while (getToken(1).kind != RPAREN && getToken(1).kind != EOF) {
        name.append(getNextToken().image);
    }
    return PostgresSyntax.operator(name.toString());
}

/** Parses a position in an array, or the bounds of a slice. */
SqlNode PostgresSubscript() :
{
    SqlNode lower = null;
    SqlNode upper = null;
    final boolean followsAnother = subscriptEnd != null && subscriptEnd.next == token;
}
{
    (
        LOOKAHEAD(1) <COLON>
    |   lower = Expression(ExprContext.ACCEPT_SUB_QUERY)
        ( LOOKAHEAD(1) <COLON> | { subscriptEnd = getToken(1); return lower; } )
    )
    [ LOOKAHEAD({ getToken(1).kind != RBRACKET }) upper = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    {
        if (followsAnother || getToken(2).kind == LBRACKET) {
            throw PostgresSyntax.sliceOfSeveralDimensions();
        }
        return PostgresSyntax.slice(lower, upper, getPos());
    }
}

/** Skips the [NOT] MATERIALIZED of a WITH item, which changes no result. */
JAVACODE void PostgresMaterialized() {
    if (getToken(1).kind == NOT && isWordAt(2, "materialized")) {
        getNextToken();
    }
    if (isWordAt(1, "materialized")) {
        getNextToken();
    }
}

SqlNode PostgresTypedLiteral() :
{
    final SqlDataTypeSpec type;
    final SqlNode text;
}
{
    type = DataType() text = StringLiteral()
    { return SqlStdOperatorTable.CAST.createCall(Span.of(type).end(this), text, type); }
}

JAVACODE boolean hasNoColumns() {
    final int next = getToken(1).kind;
    return postgres && token.kind == SELECT
        && (next == FROM || next == WHERE || next == RPAREN || next == EOF);
}

/** Parses the number of LIMIT or the like, which clients quote, cast and put in brackets. */
SqlNode PostgresCount() :
{
    final SqlNode count;
}
{
    (
        LOOKAHEAD(1) count = UnsignedNumericLiteral()
    |   LOOKAHEAD(1) count = DynamicParam()
    |   LOOKAHEAD(1) <NULL> { count = SqlLiteral.createNull(getPos()); }
    |   LOOKAHEAD(1) <QUOTED_STRING> { count = PostgresSyntax.count(SqlParserUtil.parseString(token.image), getPos()); }
    |   LOOKAHEAD(1) <LPAREN> count = PostgresCount() <RPAREN>
    |   LOOKAHEAD(1) <CAST> <LPAREN> count = PostgresCount() <AS> PostgresIntegerType() <RPAREN>
    )
    ( LOOKAHEAD(1) <INFIX_CAST> PostgresIntegerType() )*
    { return count; }
}

void PostgresIntegerType() :
{
    final SqlDataTypeSpec type;
}
{
    type = DataType() { PostgresSyntax.checkCountType(type); }
}

/** Returns whether the options say ANALYZE. */
JAVACODE boolean PostgresExplainOptions() {
    final Map<String, String> given = new LinkedHashMap<String, String>();
    do {
        getNextToken();
        final String name = getNextToken().image;
        final boolean hasValue = getToken(1).kind != COMMA && getToken(1).kind != RPAREN;
        given.put(name, hasValue ? getNextToken().image : "true");
    } while (getToken(1).kind == COMMA);
    PostgresClosingBracket();
    return PostgresSyntax.analyzes(given);
}

void PostgresClosingBracket() :
{
}
{
    <RPAREN>
}
