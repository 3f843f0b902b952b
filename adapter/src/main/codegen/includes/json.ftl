<#-- PostgreSQL's operators of JSON. -->

void JsonOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    final SqlOperator operator;
}
{
    (
        <LAMBDA> { operator = JsonSyntax.MEMBER; }
    |   <JSON_MEMBER_TEXT> { operator = JsonSyntax.MEMBER_TEXT; }
    |   <JSON_PATH> { operator = JsonSyntax.PATH; }
    |   <JSON_PATH_TEXT> { operator = JsonSyntax.PATH_TEXT; }
    |   <JSON_CONTAINS> { operator = JsonSyntax.CONTAINS; }
    |   <JSON_CONTAINED> { operator = JsonSyntax.CONTAINED; }
    )
    {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(operator, getPos()));
    }
    AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY)
}
