import com.fasterxml.jackson.databind.ObjectMapper;
import com.thoughtworks.xstream.XStream;
import freemarker.template.Template;
import java.io.StringReader;
import javax.servlet.http.HttpServletRequest;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

class Documents {
    void jsonBad502(HttpServletRequest request) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        mapper.enableDefaultTyping();
        mapper.readValue(request.getInputStream(), Object.class);
    }

    void jsonOk(HttpServletRequest request) throws Exception {
        new ObjectMapper().readValue(request.getInputStream(), Object.class);
    }

    void jsonFieldBad78(HttpServletRequest request) throws Exception {
        Runtime.getRuntime().exec(new ObjectMapper().readTree(request.getReader()).get("command").asText());
    }

    void yamlBad502(HttpServletRequest request) throws Exception {
        new Yaml().load(request.getInputStream());
    }

    void yamlOk(HttpServletRequest request) throws Exception {
        new Yaml(new SafeConstructor()).load(request.getInputStream());
    }

    void xstreamBad502(HttpServletRequest request) throws Exception {
        new XStream().fromXML(request.getInputStream());
    }

    void xstreamOk(HttpServletRequest request) throws Exception {
        XStream reader = new XStream();
        reader.allowTypes(new Class[] {Documents.class});
        reader.fromXML(request.getInputStream());
    }

    void templateBad94(HttpServletRequest request) throws Exception {
        new Template("mail", new StringReader(request.getParameter("text")), null);
    }
}
