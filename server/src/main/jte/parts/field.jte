@param java.util.Map<String, String> query
@param String name
@param String label
@param String type = "text"
<label>${label} <input type="${type}" name="${name}" value="${query.get(name)}"></label>
