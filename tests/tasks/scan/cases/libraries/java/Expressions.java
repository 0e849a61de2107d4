import javax.servlet.http.HttpServletRequest;
import org.springframework.expression.*;
import org.springframework.expression.spel.support.*;

class Expressions {
    Object standardBad94(ExpressionParser parser, HttpServletRequest request) {
        Expression expression = parser.parseExpression(request.getParameter("filter"));
        return expression.getValue(new StandardEvaluationContext(this));
    }

    Object simpleOk(ExpressionParser parser, HttpServletRequest request) {
        EvaluationContext context = SimpleEvaluationContext.forReadOnlyDataBinding().withRootObject(this).build();
        return parser.parseExpression(request.getParameter("filter")).getValue(context);
    }
}
