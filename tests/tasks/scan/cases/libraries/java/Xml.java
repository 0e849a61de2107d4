import javax.servlet.http.HttpServletRequest;
import javax.xml.parsers.*;
import javax.xml.xpath.*;
import org.dom4j.io.SAXReader;
import org.w3c.dom.Document;

class Xml {
    void parseBad611(HttpServletRequest request) throws Exception {
        DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(request.getInputStream());
    }

    void parseOk(HttpServletRequest request) throws Exception {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
        factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        factory.newDocumentBuilder().parse(request.getInputStream());
    }

    void dom4jBad611(HttpServletRequest request) throws Exception {
        new SAXReader().read(request.getInputStream());
    }

    void dom4jOk(HttpServletRequest request) throws Exception {
        SAXReader.createDefault().read(request.getInputStream());
    }

    void xpathBad643(HttpServletRequest request, Document users) throws Exception {
        XPathFactory.newInstance().newXPath().evaluate("//user[@name='" + request.getParameter("name") + "']", users);
    }
}
