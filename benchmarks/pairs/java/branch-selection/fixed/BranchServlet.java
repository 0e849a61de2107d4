package com.example.teller;

import jakarta.servlet.http.*;
import java.io.IOException;
import java.util.List;

public class BranchServlet extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest req, HttpServletResponse resp) throws IOException {
        HttpSession session = req.getSession(false);
        String branch = req.getParameter("branch");
        if (session == null || branch == null) {
            resp.sendError(HttpServletResponse.SC_BAD_REQUEST);
            return;
        }
        List<?> granted = (List<?>) session.getAttribute("grantedBranches");
        int position = granted == null ? -1 : granted.indexOf(branch);
        if (position < 0) {
            resp.sendError(HttpServletResponse.SC_FORBIDDEN);
            return;
        }
        session.setAttribute("authorisedBranch", granted.get(position));
        resp.sendRedirect("/till");
    }
}
